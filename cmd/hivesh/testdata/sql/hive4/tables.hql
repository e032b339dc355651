-- A temporary table has partitions, which stay among temporary tables.
set hive.exec.dynamic.partition.mode=nonstrict;
create temporary table scratch (n int) partitioned by (day string);
insert into scratch values (1, 'mon'), (2, 'tue');
alter table scratch drop partition (day='mon');
alter table scratch partition (day='tue') rename to partition (day='wed');
select * from scratch;
--= 2	wed
create table lasting (n int) partitioned by (day string);
insert into lasting values (3, 'thu');
alter table scratch exchange partition (day='thu') with table lasting;
--! between temporary and non-temporary

-- An external table that is made from a query keeps its files.
create external table kept partitioned by (day) location '${tmp}/kept' as select * from lasting;
truncate table kept;
--! Cannot truncate non-managed
drop table kept;
create external table kept (n int) partitioned by (day string) location '${tmp}/kept' tblproperties ('external.table.purge'='true');
alter table kept recover partitions;
--? Added partition to metastore kept:day=thu

-- Hive 3.1 ignores external.table.purge. Under Hive 4 the files go to the trash.
alter table kept drop partition (day='thu');
msck repair table kept;
--? Added partition
set hivesh.hive.version=4;
alter table kept drop partition (day='thu');
msck repair table kept;
restore table kept;
truncate table kept;
select * from kept;
restore table kept;
drop table kept;
dfs -ls ${tmp}/kept;
--! No such file
restore table kept;
select * from kept;
--= 3	thu

-- They stay if another table reads them.
create external table twin (n int) location '${tmp}/kept/day=thu';
drop table kept;
select * from twin;
--= 3
truncate table twin force;
select * from twin;
set hive.external.table.purge.default=true;
create external table owning (n int);
show tblproperties owning ('external.table.purge');
--= external.table.purge	TRUE

-- Only transactional tables lie in the managed location.
create database two location '${tmp}/plain' managedlocation '${tmp}/plain';
--! cannot be the same
create database two location '${tmp}/plain' managedlocation '${tmp}/managed';
describe database two;
--? \Atwo\t\t\S+/plain\t\S+/managed\t
create table two.plain (n int);
create managed table two.appended as select 1 n;
create managed table two.changed (n int) stored as orc;
delete from two.changed;
delete from two.appended;
--! insert-only
alter table two.appended rename to two.renamed;
show create table two.renamed;
--? CREATE TABLE `two`.`renamed`
--? /managed/renamed'
show create table two.plain;
--? /plain/plain'
alter database two set managedlocation '${tmp}/later';
show create database two;
--? MANAGEDLOCATION\n.*/later'

-- Names and definitions.
create table `a-b (c)` as select 1 n;
select * from `a-b (c)`;
--= 1
create table `..` (n int);
--! not a valid table name
select * from `two.plain`;
--! may not contain dot
create table twice (s array<struct<a:int,a:int>>);
--! specified more than once
create table shouting (n int, s string default upper('a'));
insert into shouting (n) values (1);
select s from shouting;
--= A
set hivesh.hive.version=3.1;
create table `d-e` (n int);
--! not a valid table name
select * from `two.plain`;

-- A rebuild drops the partitions that have lost their rows.
create materialized view by_day partitioned on (day) clustered on (n) as select day, n from lasting;
insert overwrite table lasting partition (day='thu') select 1 where false;
insert into lasting values (4, 'fri');
alter materialized view by_day rebuild;
select * from by_day;
--= 4	fri
show partitions by_day;
--= day=fri
set hivesh.hive.version=4;
show materialized views;
--? \A# MV Name.*\nby_day +\tYes +\tManual refresh +\tNot available *\Z
truncate table lasting;
alter materialized view by_day rebuild;
show partitions by_day;
create materialized view wrong disable rewrite partitioned on (day) distributed on (n) sorted on (day) as select * from lasting;
--! Invalid column reference 'day'

-- MSCK and DROP PARTITION take patterns.
create external table logs (n int) partitioned by (day string) stored as orc location '${tmp}/logs';
dfs -mkdir -p ${tmp}/logs/day=a_1 ${tmp}/logs/day=ab1 ${tmp}/logs/day=b1 ${tmp}/logs/day=c1;
msck repair table logs add partitions (day < 'c');
--*
alter table logs drop partition (day like 'a\_%');
show partitions logs;
--= day=ab1
--= day=b1

alter table logs convert to acid;
insert into logs partition (day='b1') values (1), (2);
delete from logs where n = 1;
alter table logs partition (day='b1') compact 'rebalance' and wait pool 'night';
show compactions logs partition (day='b1') type 'major' status 'succeeded';
--? \ACompactionId.*\n\d+\tdefault\tlogs\tday=b1\tMAJOR.*\Z
show compactions logs partition (day='ab1');
--# 1
show compactions database two;
--# 1
show compactions type 'minor' limit 5;
--# 1
