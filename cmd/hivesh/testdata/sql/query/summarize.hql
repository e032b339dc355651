-- SUMMARIZE gives a row for each column.
create table t (n int, price decimal(5,2), name string, ok boolean, tags map<string,int>) partitioned by (day date) stored as orc;
summarize table t partition (day='2024-03-01');
--# 6
insert into t select 1, 1.50, 'b', true, map('x', 1, 'y', 2), '2024-03-01'
  union all select 2, 1.50, 'a', false, map('y', 2, 'x', 1), '2024-03-01'
  union all select 3, 1.50, null, null, map('x', 2), '2024-03-02';

summarize t;
--= n	int	3	0	3	1	3	2.0	1.0	1.5	2.0	2.5
--= price	decimal(5,2)	3	0	1	1.5	1.5	1.5	0.0	1.5	1.5	1.5
--= name	string	3	1	2	a	b	NULL	NULL	NULL	NULL	NULL
--= ok	boolean	3	1	2	false	true	NULL	NULL	NULL	NULL	NULL
--= tags	map<string,int>	3	0	2	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--= day	date	3	0	2	2024-03-01	2024-03-02	NULL	NULL	NULL	NULL	NULL
summarize t partition (day='2024-03-02');
--? ^n\tint\t1\t0\t1\t3\t3\t
summarize select n, n, null as `a b` from t where n > 5;
--= n	int	0	0	0	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--= n	int	0	0	0	NULL	NULL	NULL	NULL	NULL	NULL	NULL
--= a b	void	0	0	0	NULL	NULL	NULL	NULL	NULL	NULL	NULL
summarize (select explode(array(0.0d, -0.0d, cast('NaN' as double))) x);
--? ^x\tdouble\t3\t0\t2\t.*\t0.0\t0.0\t0.0$

-- Past the size of the sketches the figures are estimates.
select abs(approx_count_distinct(i) / 60001 - 1) < 0.03, abs(approx_quartiles(i)[1] / 30000 - 1) < 0.001
from (select posexplode(split(space(60000), ' ')) as (i, blank)) numbers;
--= true	true

summarize missing;
--! Table not found
set hivesh.portable=true;
summarize t;
--! SUMMARIZE
