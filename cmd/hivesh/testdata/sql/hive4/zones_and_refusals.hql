-- Zones by Java's names, timestamps as numbers, and what the dialect of Hive 4 refuses.
set hivesh.hive.version=4;
set hive.strict.timestamp.conversion=false;
set hive.local.time.zone=Asia/Jakarta;
select date_format('2024-07-01', 'z'), date_format('1700-07-01', 'zzzz');
--= WIB	West Indonesia Time
set hive.datetime.formatter=SIMPLE;
set hive.local.time.zone=Europe/Dublin;
select date_format('2024-07-01', 'z Z XXX'), date_format('2024-01-01', 'z Z XXX');
--= IST +0100 +01:00	GMT +0000 Z

-- Only a written CAST counts from the session's zone.
set hive.local.time.zone=Asia/Tokyo;
create table t (ts timestamp, d decimal(6,2));
insert into t values ('1970-01-01 00:00:00.5', 10), ('1969-12-31 23:59:59.5', 2.5);
select cast(ts as double), ts > 0, unix_timestamp(ts) from t;
--~ -32400.0	true	-32400
--~ -32401.0	false	-32401
select sum(ts) from t where d = 10;
--= 0.5

create table csv row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde' as select d from t;
select * from csv;
--~ 10
--~ 2.5

create table seconds (n bigint) stored as orc;
insert into seconds values (60), (9223372036854775807), (900000000000000);
set hive.metastore.disallow.incompatible.col.type.changes=false;
alter table seconds change n n timestamp;
select * from seconds;
--~ 1970-01-01 00:01:00
--~ 1969-12-31 23:59:59
--~ NULL

create table instants (t string) tblproperties ('timestamp.formats'="dd.MM.yyyy HH:mm:ss.SS VV");
insert into instants values ('01.07.2024 12:00:00.25 UTC'), ('2024-07-01 12:00:00'), ('2024-07-01T12:00:00');
alter table instants change t t timestamp with local time zone;
select * from instants;
--~ 2024-07-01 21:00:00.25 Asia/Tokyo
--~ 2024-07-01 12:00:00.0 Asia/Tokyo
--~ NULL

select count(*) from (select d from t order by absent) s;
--= 2
select count(*) from (select d from t order by absent limit 1) s;
--! absent
select d from t a where exists (select 1 from t b where exists (select 1 from t c where c.d = a.d));
--! 10004.*two levels out
create materialized view m as select d from t;
--! not transactional
create materialized view m disable rewrite as select d from t;
alter materialized view m enable rewrite;
--! not transactional
