-- The day's paid orders, with their customers' addresses masked.
add jar hdfs://prod-nn:8020/libs/acme-udfs-2.4.jar;
create temporary function mask_email as 'com.acme.udf.MaskEmail';

alter table raw.orders add if not exists partition (dt='${dt}');

insert overwrite table dw.orders partition (dt='${dt}')
select o.order_id, mask_email(c.email), coalesce(c.country, 'unknown'), o.amount, current_timestamp
from raw.orders o
left join raw.customers c on c.customer_id = o.customer_id
where o.dt = '${dt}' and o.status = 'paid';
