create table t (k int, v string);
insert into t values (null, 'n'), (1, 'a'), (2, null), (2, 'b'), (4, 'c');
select k, count(*) over (order by k range between 1 preceding and 1 following), count(*) over (order by k range between 3 preceding and 2 preceding),
  count(*) over (order by k desc range between current row and 2 following), count(distinct k) over (order by k) from t order by k;
--= NULL	1	0	1	0
--= 1	3	0	1	1
--= 2	3	0	3	2
--= 2	3	0	3	2
--= 4	1	1	3	3
-- ntile takes its number from the partition's first row.
select k, ntile(3 - k) over (order by k) from t where k is not null order by k;
--= 1	1
--= 2	1
--= 2	2
--= 4	2
select ntile(k) over (order by k) from t;
--! at least 1 bucket
select k, k is true, k - 1 is not true from t where k is null or k = 1;
--~ NULL	false	true
--~ 1	true	true
create table numbers as select i from (select posexplode(split(space(499), ' ')) as (i, blank)) q;
select sum(moving), sum(ahead), max(least), sum(whole), sum(bucket) from (
  select sum(i) over (order by i rows 99 preceding) as moving, lead(i, 300, -1) over (order by i) as ahead,
    min(lpad(i, 3, '0')) over (order by i rows between current row and unbounded following) as least,
    count(distinct i % 7) over () as whole, ntile(3) over (order by i) as bucket
  from numbers) q;
--= 10166650	79600	499	3500	999
select v, x from t lateral view outer explode(if(k = 2, array(1, 2), null)) q as x;
--= n	NULL
--= a	NULL
--= NULL	1
--= NULL	2
--= b	1
--= b	2
--= c	NULL
select stack(2, 1, 'a', 2.5);
--= 1.0	a
--= 2.5	NULL
