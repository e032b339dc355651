-- DuckDB SQL that makes one wide table of page views. Every value is a function of the row number alone.
create macro scaled(n) as greatest(1, (n * getvariable('scale'))::bigint);
create macro stir(x, salt) as (x * x + salt) % 2147483647;
create macro pick(i, salt, n) as stir(stir((i * 48271 + salt * 1000003) % 2147483647, salt), i) % n;
create macro word(i, salt, words) as string_split(words, ' ')[1 + pick(i, salt, len(string_split(words, ' ')))];
-- Below n, with small numbers far more often than large ones.
create macro popular(i, salt, n) as pick(i, salt, 1 + pick(i, salt + 100, 1 + pick(i, salt + 200, n)));
-- An id that is spread over 62 bits.
create macro wide_id(i, salt) as pick(i, salt, 2147483647) * 2147483647 + pick(i, salt + 1, 2147483647);
create macro topic(i, salt) as word(i, salt, 'погода рецепты новости квартиры фильмы tickets laptops football garden maps');
create macro address(page) as word(page, 1, 'http https') || '://' || word(page, 2, 'www. www. m. go.') || 'host' || popular(page, 3, 20000)
  || word(page, 4, '.example .test') || '/' || word(page, 5, 'catalog/items forum/threads news/archive video search') || '/' || page
  || case pick(page, 6, 400) when 0 then '?utm_source=lookup' when 1 then '' else '?ref=' || wide_id(page, 7) || '&lang=' || word(page, 9, 'ru en de') end;

-- A visit is four views in a row by one visitor.
create table views as
select wide_id(i, 10) as view_id,
       wide_id(visitor, 12) as visitor_id,
       (i * 40 // scaled(4000000) * 50 + popular(visit, 14, 50))::int as site_id,
       date '2024-07-01' + (second // 86400)::int as viewed_on,
       timestamp '2024-07-01' + to_seconds(second) as viewed_at,
       pick(visitor, 15, 2147483647)::int as ip,
       popular(visitor, 16, 3000)::int as region_id,
       address(page) as url,
       case when pick(i, 17, 5) = 0 then '' else address(popular(i, 18, scaled(6000000))) end as referrer,
       topic(page // 2, 19) || ' и ' || topic(page // 2, 20) || ' - страница ' || page // 2 || ' | '
         || case pick(page // 2, 21, 300) when 0 then 'Lookup' else 'Большой каталог' end as title,
       case when phrase is null then '' else topic(phrase, 22) || ' ' || topic(phrase, 23) || ' ' || phrase end as phrase,
       case when phrase is null then 0 else 1 + popular(visit, 24, 40) end::smallint as engine_id,
       case when pick(visit, 25, 100) = 0 then 1 + popular(visit, 26, 20) else 0 end::smallint as campaign_id,
       case when pick(visitor, 27, 12) = 0 then 'Phone ' || popular(visitor, 28, 150) else '' end as device,
       word(visitor, 29, '1024 1280 1366 1440 1680 1920 2560')::smallint as screen_width,
       (600 + popular(visitor, 30, 800))::smallint as window_height,
       (pick(i, 31, 14) = 0)::smallint as is_reload,
       (pick(i, 32, 30) = 0)::smallint as is_download,
       (popular(visit, 33, 10) - 1)::smallint as source_id,
       wide_id(page, 34) as url_hash,
       popular(i, 36, 30000)::int as load_millis,
       word(visitor, 37, 'ru ru en de tr') as lang
from (
  select i, i // 4 as visit, popular(i // 4, 38, scaled(3000000)) as visitor, popular(i, 39, scaled(3000000)) as page,
         pick(i // 4, 40, 86400 * 30) + i % 4 * 20 as second,
         case when pick(i, 41, 7) = 0 then popular(i, 42, scaled(2000000)) end as phrase
  from range(scaled(4000000)) t(i)
);
