select phrase, count(distinct visitor_id) as visitors from views where phrase <> ''
group by phrase order by visitors desc, phrase limit 10;
