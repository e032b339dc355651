-- Joins whose conditions are no plain keys. Each table has too many rows for its pairs to be tested one by one.
create table n as select pos i, concat('s', pos) s, if(pos % 50 = 0, null, pos) gappy
  from (select posexplode(split(space(199), ' '))) t;
create table bands as select i * 10 low, if(i = 19, null, i * 10 + 9) high from n where i < 20
  union all select 1000 + i, 1000 + i from n where i < 30;

select count(*), sum(low) from n join bands on i between low and high;
--= 190	17100
select count(*), count(low) from n left join bands on i >= low and (i <= high or high is null);
--= 200	200
select count(*), count(i), count(low) from n full join bands on i > low and i < high;
--= 231	200	183
select count(*) from n a join n b on abs(a.i - b.i) <= 1;
--= 598
select count(*) from n a join n b on a.s >= b.s and a.s < concat(b.s, '0');
--= 200

-- A pair that passes two alternatives comes out once.
select count(*) from n a join n b on a.i = b.i + 1 or a.s = b.s or a.gappy = b.gappy;
--= 399
select count(*) from n a join n b on a.i in (b.i, b.gappy, b.i * 2);
--= 299
select count(*) from n a join n b on a.gappy = b.gappy or (a.gappy is null and b.gappy is null);
--= 212

select count(*) from bands where not exists (select 1 from n where i between low and high);
--= 31
select count(*) from n a where i not in (select gappy from n b where b.i between a.i + 1 and a.i + 2);
--= 194

-- A difference that wraps around still matches.
select count(*) from (select 2147483647 - i x from n) a join (select i - 2147483647 y from n) b on x - y between -3 and 0;
--= 3

-- A bound that fails for a row which an earlier term rules out does not fail the query.
select count(*) from n a left join (select i, if(i < 100, '.', '(') pattern from n) b
  on (a.i * b.i < 0) and a.s < regexp_extract(b.pattern, b.pattern, 0);
--= 200
