-- Several groups of one pattern share a match, whatever columns and branches stand between them.
create table requests (id int, line string, other string);
insert into requests values
  (1, 'GET /a?x=1 200', 'PUT /z 500'), (2, 'no request', 'GET /y?k 201'), (3, null, 'GET / 200'), (4, 'POST /数据 404', null);
select id, regexp_extract(line, '^(\\w+) (\\S+?)(\\?\\S*)? (\\d+)$', 2), regexp_extract(other, '^(\\w+) (\\S+?)(\\?\\S*)? (\\d+)$', 1),
       if(id <> 2, regexp_extract(line, '^(\\w+) (\\S+?)(\\?\\S*)? (\\d+)$', 3), '-'),
       regexp_extract(line, '^(\\w+) (\\S+?)(\\?\\S*)? (\\d+)$', 4) = ''
from requests;
--= 1	/a	PUT	?x=1	false
--= 2		GET	-	true
--= 3	NULL	GET	NULL	NULL
--= 4	/数据	NULL	NULL	false
select regexp_extract(line, '(\\w+) ', 2) from requests;
--! the pattern has no group 2

-- Nested repeats take no longer than the text is long.
select concat(repeat('a', 5000), '!') rlike '^(a+)+$', length(regexp_replace(repeat('a', 5000), 'a*b|a', 'xy'));
--= false	10000

select id, str_to_map(line, ' ', '[/=]'), str_to_map(other, if(id = 1, 'z', null), ' ') from requests;
--= 1	{"GET":null,"":"a?x=1","200":null}	{"PUT":"/","":"500"}
--= 2	{"no":null,"request":null}	{"GET":"/y?k 201"}
--= 3	{}	{"GET":"/ 200"}
--= 4	{"POST":null,"":"数据","404":null}	{}

select parse_url(url, 'HOST'), parse_url(url, 'PATH'), parse_url(url, 'QUERY', 'k'), parse_url(url, 'REF'), parse_url(url, 'USERINFO')
from (select explode(array(' HTTP://a.test#r?k=1 ', 'ftp://me@b.test:21/p?kk=1&k=2#r', 'http://c.test:x/', 'file:/p?k', 'https://[::1]?k=')) as url) t;
--= a.test		NULL	r?k=1	NULL
--= b.test	/p	2	r	me
--= NULL	NULL	NULL	NULL	NULL
--= 	/p	NULL	NULL	NULL
--= [::1]			NULL	NULL
