select visitor_id, count(*) as n from views group by visitor_id order by n desc, visitor_id limit 10;
