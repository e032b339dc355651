source ../../ddl/raw.hql;
source ../../ddl/dw.hql;
