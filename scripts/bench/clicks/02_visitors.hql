select count(distinct visitor_id) from views;
