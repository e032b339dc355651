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
