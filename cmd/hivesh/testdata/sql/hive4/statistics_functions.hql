-- Sketches, matchpath, and the functions that Hive lists but keeps for itself.
create table n as select pos as x, concat('v', pos % 40) as s from (select posexplode(split(space(2999), ' '))) t;

select ndv_compute_bit_vector(compute_bit_vector_hll(s)), ndv_compute_bit_vector(compute_bit_vector_hll(x)) between 2800 and 3200,
       ndv_compute_bit_vector(compute_bit_vector_fm(x, 64)) between 1500 and 6000 from n;
--= 40	true	true
select x % 2, ndv_compute_bit_vector(compute_bit_vector_hll(s)), hex(compute_bit_vector_hll(cast(null as int))) from n group by x % 2;
--~ 0	20	484C4CA00100
--~ 1	20	484C4CA00100
select hex(compute_bit_vector_hll(date '1969-12-31')), length(compute_bit_vector_fm(1.5, 2));
--= 484C4CA0010186EC80C501	12
select ndv_compute_bit_vector(cast('FM' as binary));
--! no sketch
select compute_bit_vector_fm(x, 0) from n;
--! from 1 to 1024

create table visits (who string, step int, page string);
insert into visits values ('a', 1, 'home'), ('a', 2, 'item'), ('a', 3, 'item'), ('a', 4, 'pay'), ('a', 5, 'home'),
  ('b', 2, 'pay'), ('b', 1, 'home'), ('b', 3, null), ('c', 1, 'item');
select m.who, m.step, m.pages, m.matchpath_col_3
from matchpath(on visits partition by who order by step
  arg1('HOME.item*.pay'), arg2('home'), arg3(page = 'home'), arg4('item'), arg5(page = 'item'), arg6('pay'), arg7(page = 'pay'),
  arg8('who, step, tpath.page as pages, size(tpath)')) m;
--~ a	1	["home","item","item","pay"]	4
--~ b	1	["home","pay"]	2
select * from matchpath(on visits order by step arg1('a.b'), arg2('a'), arg3(true), arg4('who'));
--! Unknown Symbol 'b'
select * from matchpath(on visits order by step arg1('a'), arg2('a'), arg3(true), arg4('nobody'));
--! select list of matchpath.*nobody

select get_sql_schema('select who, step + 0.5 as half from visits');
--= who	string
--= half	decimal(12,1)
select get_sql_schema('select * from nowhere');
--! nowhere
select validate_acid_sort_order(1L, step, 1L) from visits;
--! cannot follow
select bloom_filter(step) from visits;
--! only inside Hive
