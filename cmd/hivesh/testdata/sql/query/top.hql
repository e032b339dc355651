-- A scan drops rows and whole files by the bound of a sort with a limit. With no optimizer it does not, which the tests compare.
set hive.exec.dynamic.partition.mode=nonstrict;
create table t (id int, k int, x double, s string, note string, more string) partitioned by (p int) stored as parquet;
insert into t partition (p)
select pos, if(pos % 50 = 17, null, pos * 7 % 20), if(pos = 61, cast('NaN' as double), pos / 2), concat('s', pos * 13 % 120),
       concat('n', pos), 'm', pos div 10
from (select posexplode(split(space(119), ' '))) n;
create table o stored as orc as select * from t;
create table names as select pos k, concat('name', pos) name from (select posexplode(split(space(9), ' '))) n where pos > 1;

select id, k, note from t order by k limit 5;
--= 17	NULL	n17
--= 117	NULL	n117
--= 67	NULL	n67
--= 0	0	n0
--= 100	0	n100
select id, k, note from t order by k nulls last, id desc limit 3;
--= 100	0	n100
--= 80	0	n80
--= 60	0	n60
select id, k, note from t order by k desc limit 2, 3;
--= 77	19	n77
--= 97	19	n97
--= 14	18	n14
select id, k, note from t order by k desc nulls first limit 2;
--= 17	NULL	n17
--= 117	NULL	n117
select id, x, note from t order by x desc limit 2;
--= 61	NaN	n61
--= 119	59.5	n119
select id, s, note, more from t where id % 2 = 1 order by s desc limit 3;
--= 63	s99	n63	m
--= 109	s97	n109	m
--= 35	s95	n35	m
select id, note from t order by p desc, k limit 2;
--= 117	n117
--= 112	n112
select id, note from t where id > 500 order by id limit 2;
select id, note from o order by id desc limit 2;
--= 119	n119
--= 118	n118
select id, name from t join names on t.k = names.k order by id desc limit 3;
--= 118	name6
--= 115	name5
--= 112	name4
select id, name from t right join names on t.k = names.k + 100 order by id, name limit 2;
--= NULL	name2
--= NULL	name3

-- Each group's best rows are found before they are sorted, and their peers stay.
select p, id from (select p, id, row_number() over (partition by p % 2 order by k desc, id) r from t) w where r <= 2 order by id;
--= 0	8
--= 2	28
--= 3	37
--= 5	57
select count(*), sum(id) from (select id, rank() over (partition by id % 3 order by k desc) r from t) w where r = 1;
--= 4	268
select id from (select id, row_number() over (order by s) r from t) w where r <= 3;
--= 0
--= 37
--= 10

-- A window over rows that are still in its order needs no shuffle of its own.
select sum(total), sum(back) from (
  select total, sum(total) over (partition by k order by id desc) back from (
    select id, k, sum(gap) over (partition by k order by id) total from (
      select id, k, id - lag(id, 1, 0) over (partition by k order by id) gap from t) a
    where gap > 3) b) c;
--= 7104	29717
