create database if not exists raw location 'hdfs://prod-nn:8020/data/raw';

create external table if not exists raw.orders (order_id bigint, customer_id bigint, status string, amount decimal(10,2))
partitioned by (dt string)
row format delimited fields terminated by ','
location 's3a://acme-landing/orders'
tblproperties ('skip.header.line.count'='1');

create external table if not exists raw.customers (customer_id bigint, email string, country string)
row format delimited fields terminated by ','
location 'hdfs://prod-nn:8020/data/raw/customers'
tblproperties ('skip.header.line.count'='1');
