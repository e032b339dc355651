select count(*), sum(campaign_id), avg(screen_width), min(viewed_on), max(viewed_on) from views where source_id <> 0;
