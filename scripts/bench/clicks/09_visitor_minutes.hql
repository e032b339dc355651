select visitor_id, minute(viewed_at) as m, phrase, count(*) as n from views
group by visitor_id, minute(viewed_at), phrase order by n desc, visitor_id, m, phrase limit 10;
