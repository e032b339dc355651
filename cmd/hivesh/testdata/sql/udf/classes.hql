-- Hive's own classes need no JVM.
create temporary function shout as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
create temporary function pick as 'org.apache.hadoop.hive.ql.udf.UDFJson';
create temporary function mean as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFAverage';
create temporary function spread as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode';
create temporary function row_sequence as 'org.apache.hadoop.hive.contrib.udf.UDFRowSequence';
select shout('a'), pick('{"a":1}', '$.a'), mean(n) from (select spread(array(1, 2)) as n) s;
--= A	1	1.5
select row_sequence(), s from (select spread(array('a', 'b', 'c', 'd')) as s) t;
--= 1	a
--= 2	b
--= 3	c
--= 4	d
create temporary function db.f as 'org.apache.hadoop.hive.ql.udf.UDFJson';
--! qualified name

-- A permanent function belongs to a database, in which its views look for it.
create database tools;
create function tools.quiet as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower';
create function tools.quiet as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower';
--! already exists
select quiet('A');
--! Invalid function quiet
use tools;
create view v as select quiet('B') as b;
use default;
reload function;
select tools.quiet('A'), b from tools.v;
--= a	b
show functions like 'tools.*';
--= tools.quiet
describe function extended tools.quiet;
--? Function class:org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower
--? Function type:PERSISTENT
drop view tools.v;
drop database tools;
--! One or more functions exist
drop function tools.quiet;
select tools.quiet('A');
--! Invalid function
drop function if exists tools.quiet;
drop database tools;
