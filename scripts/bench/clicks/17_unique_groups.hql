select view_id, ip, count(*) as n, sum(is_reload), avg(screen_width) from views
group by view_id, ip order by n desc, view_id limit 10;
