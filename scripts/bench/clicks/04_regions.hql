select region_id, count(distinct visitor_id) as visitors, count(*), sum(is_reload), avg(screen_width)
from views group by region_id order by visitors desc, region_id limit 10;
