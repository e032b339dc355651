create table t (id int, n int, b bigint, s string, d decimal(10,2), f double, dt date, ts timestamp, ok boolean, a array<int>, m map<string,int>, st struct<x:int,y:string>);
create table u (id int, n int, s string);
create table w (id int, y tinyint, r float, v varchar(10), c char(3), bin binary, ss array<string>, sts array<struct<x:int,y:string>>);
create table p (id int, s string) partitioned by (day string);
create table p2 (id int) partitioned by (yr int, mo int);
create external table e (id int, s string);
create view vw as select id, s from u;
