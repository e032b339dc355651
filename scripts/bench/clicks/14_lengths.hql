select site_id, avg(length(url)) as letters, count(*) from views where url <> ''
group by site_id having count(*) > 5000 order by letters desc, site_id limit 25;
