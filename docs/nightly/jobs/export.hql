-- The file that the finance team picks up.
insert overwrite directory 's3a://acme-reports/revenue/${dt}'
row format delimited fields terminated by ','
select country, amount, to_date from dw.revenue where dt = '${dt}' order by country;
