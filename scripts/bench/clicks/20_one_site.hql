select source_id, if(engine_id = 0 and campaign_id = 0, referrer, '') as origin, url, count(*) as n from views
where site_id between 600 and 610 and viewed_on between date '2024-07-03' and date '2024-07-28' and is_reload = 0
group by source_id, if(engine_id = 0 and campaign_id = 0, referrer, ''), url order by n desc, source_id, origin, url limit 10;
