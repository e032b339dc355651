set hive.support.special.characters.tablename=false;
create table `in/out` (a int);
--! not a valid table name

set hive.default.serde=org.apache.hadoop.hive.serde2.OpenCSVSerde;
create table quoted (a int);
show create table quoted;
--? OpenCSVSerde
create table columnar (a int) stored as orc;
show create table columnar;
--? OrcSerde
