create database if not exists dw location 'hdfs://prod-nn:8020/data/dw';

create table if not exists dw.orders (order_id bigint, email string, country string, amount decimal(10,2), loaded timestamp)
partitioned by (dt string) stored as orc;

create table if not exists dw.revenue (country string, orders bigint, amount decimal(14,2), to_date decimal(16,2))
partitioned by (dt string) stored as orc;
