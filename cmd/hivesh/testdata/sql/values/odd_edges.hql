-- Edges at which Hive is odd, but always so.
create table t (s string, n int, f float, d decimal(10,2), ts timestamp);
insert into t values ('', null, 16777216, 99999999.99, '2024-03-16 00:00:00'), (' 2024-03-15', 40000, 1, 99999999.99, '2024-03-16 00:00:00');

select concat('[', substring_index(s, '-', n), ']'), concat('[', chr(n), chr(-0.25e0), ']'), pmod(f, 9223372036854775807L) from t;
--~ []	NULL	0.0
--~ [ 2024-03-15]	[]	0.0
select unix_timestamp(' 2024-03-15', 'yyyyMMdd'), months_between('0000-00-00', '1965-07-04');
--= -55785283200	-23551.06451613
select ts between '2024/03/15' and '2024-03-15', false <=> s from t where n > 0;
--= NULL	NULL

-- avg has more places after a sum of the same values, even if that sum outgrows them.
select sum(d), avg(d) from t;
--= 199999999.98	99999999.99000000000000000000000000
select avg(d), sum(d) from t;
--= 99999999.99000000000000000000	199999999.98

select concat(n > 0, true), initcap('a\tb\u00a0c') = 'A\tB\u00a0c', instr('', '') from t where n > 0;
--= TRUEtrue	true	1
select unix_timestamp('1970-01-01 +0800', 'yyyy-MM-dd XXX'), unix_timestamp('1970-01-01 +05:30', 'yyyy-MM-dd X'),
       unix_timestamp('1969-12-31 23:59:59.5', 'yyyy-MM-dd HH:mm:ss.S');
--= NULL	-18000	0

set hivesh.hive.version=4;
select cast('10:20:30' as date) = current_date, to_date('10:20:30') = current_date, hour('10:20:30.5'), initcap('a\tb') = 'A\tb', instr('', '');
--= true	true	10	true	0
select date_sub('10:20:30', 1), dayofweek('10:20:30'), last_day('10:20:30') = last_day(current_date);
--= NULL	NULL	true
select s in (cast('x' as char(1)), -1), f between n and 0 from t where s = '';
--= NULL	NULL
create view ranks as select rank() over (order by n), rank() over (order by f), sum(d) over (order by f) from t;
describe ranks;
--? \A_c0 .*\nrank_window_1 .*\nsum_window_2
