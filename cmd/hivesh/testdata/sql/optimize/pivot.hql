-- The sums of a pivot are computed below the join, where a table is large enough, and chosen above it.
create table f as select pos % 4 d, if(pos % 4 = 2, null, pos) n, cast(pos / 4 as decimal(7,2)) price
  from (select posexplode(split(space(399), ' '))) t;
create table days (d int, kind string);
insert into days values (0, 'work'), (1, 'work'), (1, 'feast'), (2, 'rest'), (9, 'none');

select sum(if(kind = 'work', n, 0)), sum(case when kind = 'feast' then price end), sum(case when kind = 'rest' then n end),
  sum(case when kind = 'rest' then 1 when kind = 'feast' then n else 0 end)
from f join days on f.d = days.d;
--= 39700	4975.00	NULL	20000

select kind, sum(if(kind = 'work', n, 0)), sum(if(kind <> 'work', price, null))
from days left join f on f.d = days.d group by kind order by kind;
--= feast	0	4975.00
--= none	0	NULL
--= rest	0	5000.00
--= work	39700	NULL
