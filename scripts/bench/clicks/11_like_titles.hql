select phrase, min(url), min(title), count(*) as n, count(distinct visitor_id) from views
where title like '%Lookup%' and url not like '%.test/%' and phrase <> ''
group by phrase order by n desc, phrase limit 10;
