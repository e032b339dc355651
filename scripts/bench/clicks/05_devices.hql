select device, count(distinct visitor_id) as visitors from views where device <> ''
group by device order by visitors desc, device limit 10;
