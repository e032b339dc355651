-- Revenue by country, with a running total that builds on the day before.
with today as (
  select country, count(*) as orders, sum(amount) as amount from dw.orders where dt = '${dt}' group by country
), yesterday as (
  select country, to_date from dw.revenue where dt = cast(date_sub('${dt}', 1) as string)
)
insert overwrite table dw.revenue partition (dt='${dt}')
select coalesce(t.country, y.country), coalesce(t.orders, 0), coalesce(t.amount, 0), coalesce(t.amount, 0) + coalesce(y.to_date, 0)
from today t
full join yesterday y on y.country = t.country;
