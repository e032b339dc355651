select engine_id, phrase, count(*) as n from views where phrase <> ''
group by engine_id, phrase order by n desc, engine_id, phrase limit 10;
