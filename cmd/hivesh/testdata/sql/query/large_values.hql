-- variants: none
-- Joins and table functions that repeat a large value cut their batches short, and lose no row by it.
create table docs stored as orc as select pos id, repeat('ab', 100000 + pos) doc from (select posexplode(array(0, 0))) s;
create table n as select pos i from (select posexplode(split(space(99), ' '))) s;

select count(*), sum(i), sum(length(concat(doc, i))) from docs, n;
--= 200	9900	40000580
select count(*), count(doc), sum(length(concat(doc, i))) from n left join docs on id = i % 3;
--= 100	67	13400193
select count(*) from docs where exists (select 1 from n where i % 2 = id and concat(doc, i) like '%b98');
--= 1
select count(*), sum(i), sum(length(concat(doc, i))) from docs lateral view posexplode(split(space(99), ' ')) e as i, blank;
--= 200	9900	40000580

-- A list too long to be a constant of the plan still has its value in every batch.
set hivesh.batch.rows=7;
select sum(length(split(repeat('abc,', 20000), ',')[i])) from n;
--= 300
set hivesh.batch.rows=2048;

-- Results that outgrow a batch are computed a few rows at a time, and a function with a state still sees each row once.
select sum(length(repeat('ab', 100000 + i))), sum(size(split(repeat('a,', 10000 + i), ','))) from n;
--= 20009900	1005050
select sum(length(case when i % 2 = 0 then space(200000 + i) else coalesce(lpad('x', 200000 + i, 'y'), '') end)) from n;
--= 20004950
select count(*) from n where repeat('ab', 100000 + i) like concat('%', repeat('ab', 100090));
--= 10
create table drawn as select i, rand(7) r, if(rand(8) < 0.5, space(300000 + i), '') s, space(300000 + i) t, rand(9) u from n;
select count(*) from drawn d join (select i, rand(7) r, rand(8) < 0.5 s, rand(9) u from n) e
on d.i = e.i and d.r = e.r and (d.s != '') = e.s and d.u = e.u;
--= 100

-- So are a window's.
select sum(length(f)), sum(length(m)), sum(length(l)), sum(size(c)), sum(i * r)
from (
  select i, first_value(s) over w f, max(s) over w m, lag(s, 2, 'none') over (order by i) l, row_number() over (order by i) r,
         collect_list(substr(s, 1, 5000)) over w c
  from (select i, space(200000 + i) s from n) t
  window w as (order by i rows between 50 preceding and current row)
) t;
--= 20001225	20004950	19604761	3825	333300

-- Long keys are merged in several passes, and with no fences.
set hivesh.memory.limit=4m;
select sum(if(r = k + 1, 1, 0))
from (select k, row_number() over (order by concat(space(100000), 100 + k)) r from (select i * 37 % 100 k from n) t) t;
--= 100

-- One group cannot spill.
select size(collect_list(space(500000 + i))) from n;
--! quarter of hivesh.memory.limit
select max(size(c)) from (select collect_set(space(500000 + i)) over () c from n) t;
--! quarter of hivesh.memory.limit
