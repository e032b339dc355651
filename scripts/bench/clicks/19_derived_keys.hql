select ip, ip - 1, ip - 2, ip - 3, count(*) as n from views
group by ip, ip - 1, ip - 2, ip - 3 order by n desc, ip limit 10;
