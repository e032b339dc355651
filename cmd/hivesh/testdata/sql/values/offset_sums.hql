-- A sum of an integer plus a constant wraps around row by row, with or without keys.
create table levels (y tinyint, n int, b bigint, sparse int);
insert into levels values (127, 2147483647, 9223372036854775807, 1), (-128, -2147483648, 5, null), (1, 1, 1, 2147483647), (2, 2, 2, null), (3, 3, 3, 4);
select sum(y + 1Y), sum(y + 1), sum(n + 2), sum(2 + n), sum(n - 1), sum(1 - n), sum(b + 1), sum(sparse + 1), sum(n + null) from levels;
--= -246	10	-4294967281	-4294967281	4294967296	-4294967296	-9223372036854775793	-2147483641	NULL
select sum(y + 1Y), sum(y + 1), sum(n + 2), sum(2 + n), sum(n - 1), sum(1 - n), sum(b + 1), sum(sparse + 1), sum(n + null) from levels group by y * 0;
--= -246	10	-4294967281	-4294967281	4294967296	-4294967296	-9223372036854775793	-2147483641	NULL
select sum(n + 1) from levels where y = 9;
--= NULL
