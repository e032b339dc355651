-- uses: tables
-- now: 2024-03-02 01:30:00
-- fixture: raw.orders raw_orders.csv
-- fixture: raw.customers raw_customers.json
source ../jobs/orders.hql;
-- expect: dw.orders dw_orders.csv

source ../jobs/revenue.hql;
select country, to_date from dw.revenue;
--~ PT	40.00
--~ unknown	5.00
