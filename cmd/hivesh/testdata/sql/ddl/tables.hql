create database shop comment '商店' with dbproperties ('owner'='ann');
use shop;
create table t as select 1 as n;
create temporary table t as select 2 as n;
select * from t;
--= 2
insert overwrite table t select n + 1 from t;
select * from t;
--= 3
drop table t;
select * from t;
--= 1
create view v (m comment 'twice') as select n * 2 from t;
use default;
select m from shop.v;
--= 2
show views in shop;
--= v
show tables in shop like 'T*|x';
--= t
drop table shop.v;
--! Cannot drop a view with DROP TABLE
drop database shop;
--! is not empty

-- An external table's files stay, even inside a database that is dropped.
create external table shop.e (n int);
insert into shop.e values (5);
drop database shop cascade;
create database shop;
create external table shop.e (n int);
create table shop.t (n int);
select * from shop.e union all select * from shop.t;
--= 5

create table once (n int) tblproperties ('immutable'='true');
insert into once values (1);
insert into once values (2);
--! non-empty immutable table
create table `default`.`..` (n int);
--! not a valid table name
create table keyed (id int, parent int, primary key (id) disable, foreign key (parent) references keyed (id) disable);
describe formatted keyed;
--? Parent Column Name:default\.keyed\.id\tColumn Name:parent

-- FOR REPLICATION changes a drop only for a replica, which Hive may keep.
create table replica (n int) partitioned by (k int);
alter table replica add partition (k=1) partition (k=2);
alter table replica drop partition (k=1) for replication ('7');
alter table replica set tblproperties ('repl.last.id'='9');
alter table replica drop partition (k=2) for replication ('7');
--! FOR REPLICATION of a replica is not supported
drop table replica for replication ('7');
--! FOR REPLICATION of a replica is not supported
show partitions replica;
--= k=2
