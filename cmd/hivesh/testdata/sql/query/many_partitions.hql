-- variants: none
set hive.exec.dynamic.partition.mode=nonstrict;
set hive.exec.max.dynamic.partitions.pernode=1000;
create table p (a int) partitioned by (d int);
insert into p partition (d) select pos, 100 + pos from (select posexplode(split(space(149), ' '))) s where pos > 0;
alter table p add partition (d=100);

-- A LIMIT reads just the first partitions if those fill it, and otherwise all.
select * from p limit 2;
--= 1	101
--= 2	102
select * from p limit 14, 2;
--= 15	115
--= 16	116
select d from p where a % 70 = 7 limit 2;
--= 107
--= 177
select count(*) from (select a from p lateral view explode(array(1, 2)) e as x limit 1000) t;
--= 298
select a from p where a > 1000 limit 1;

-- Clauses of any shape may be mixed, and a number matches however it is spelt.
create table q (a int) partitioned by (d int, h string);
alter table q add partition (d=1, h='a') partition (d=1, h='b') partition (d=2, h='a') partition (d=-2, h='b') partition (d=3, h='c');
alter table q drop partition (d='02', h='a'), partition (h='b', d>0), partition (d=2);
show partitions q;
--= d=-2/h=b
--= d=1/h=a
--= d=3/h=c
set hive.exec.drop.ignorenonexistent=false;
alter table q drop partition (d=1), partition (d=3, h='a');
--! Partition not found {d=3, h=a}
