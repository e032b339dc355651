select regexp_replace(referrer, '^https?://(?:www[.])?([^/]+)/.*$', '\1') as host, avg(length(referrer)) as letters, count(*), min(referrer)
from views where referrer <> ''
group by regexp_replace(referrer, '^https?://(?:www[.])?([^/]+)/.*$', '\1') having count(*) > 500 order by letters desc, host limit 25;
