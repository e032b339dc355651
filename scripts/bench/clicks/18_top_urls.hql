select url, count(*) as n from views group by url order by n desc, url limit 10;
