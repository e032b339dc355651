select * from views where url like '%lookup%' order by viewed_at, view_id limit 10;
