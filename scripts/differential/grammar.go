package main

// Semicolons separate the choices in each list. In a form, {x} is a column, a sort or a word, and {'x} is a literal.

var words = map[string]string{
	"compare":    "=;<>;<;<=;>;>=;<=>",
	"arithmetic": "+;-;*;/;%",
	"type":       "tinyint;smallint;int;bigint;float;double;decimal(10,2);decimal;decimal(38,18);decimal(38,38)",
	"textType":   "string;string;varchar(4);char(12)",
	"math":       "sqrt;cbrt;exp;ln;log2;log10;degrees;radians;sign;abs;floor;ceil;round;bround;negative;positive",
	"angle":      "sin;cos;tan;asin;acos;atan",
	"part":       "year;quarter;month;day;dayofweek;weekofyear;hour;minute;second",
	"unit":       "year;quarter;month;week;day;hour;minute;second",
	"digest":     "md5;sha1;crc32;hex;length;octet_length;char_length;ascii",
	"recase":     "upper;lower;initcap;trim;ltrim;rtrim;reverse",
	"masker":     "mask_first_n;mask_last_n;mask_show_first_n;mask_show_last_n",
	"shift":      "shiftleft;shiftright;shiftrightunsigned",
	"bitwise":    "&;|;^",
	"charset":    "'UTF-8';'US-ASCII';'ISO-8859-1';'UTF-16';'UTF-16LE'",
	"zone":       "'UTC';'America/New_York';'Asia/Kolkata';'GMT+8';'UTC+8';'+08:00';'PST';'EST';'asia/tokyo';'nowhere';''",
	"weekday":    "'MO';'tue';'Sunday';'x';'FRID'",
	"period":     "'MM';'YEAR';'Q';'month';'DD'",
	"like":       `'a%';'%b';'%b%';'a_b';'_';'%';'';'a%c';'__%';'50\\%';'a\\_b';'a.b%'`,
	"regex":      `'b';',';'^a';'[a-c]+';'\\s';'(?i)école';'(?iu)école';'(?i)[A-C]';'\\w+';'.';'\\p{L}';'|';'\\b';'x*';'(?<=a)';'\\d+$';''`,
	"path":       "'$.a';'$.a';'$';'$.a[0]';'$.a[*]';'$.a.b';'$.a[1].b';'$.a[*].b';'$[0].a';'$[*].a';'$.b';'a';'$.*'",
	"urlPart":    "'HOST';'PATH';'QUERY';'REF';'PROTOCOL';'FILE';'AUTHORITY';'USERINFO';'host'",
	"xpath":      "xpath_string;xpath_int;xpath_long;xpath_short;xpath_double;xpath_float;xpath_boolean",
	"digits":     "0;2;5;'#,##0.00';'#.#';'0.0%';'000';'0.00E0'",
	"pattern": "'yyyy-MM-dd';'yyyyMMdd';'yyyy-MM-dd HH:mm:ss';'yyyy-MM-dd HH:mm';'yyyy-MM-dd hh:mm:ss';'dd/MM/yyyy';'M/d/yy';'yy-MM-dd';" +
		"'dd-MMM-yyyy';'yyyy-MM';'yyyy';'YYYY-MM-dd';'yyyy-mm-dd';'yyyy-MM-dd HH:mm:ss.SSS';'yyyyMMddHHmmss';'HH:mm:ss';" +
		`"yyyy-MM-dd'T'HH:mm:ss";"yyyy-MM-dd'T'HH:mm:ssX";'yyyy-MM-dd HH:mm:ssXXX';'yyyy-MM-dd HH:mm:ss z';'yyyy-MM-dd HH:mm:ss Z';` +
		"'yyyy-MM-dd hh:mm:ss a';'EEE, d MMMM y G';'u w W F D';'h:mm a k K S';'Z z'",
	"join":      "join;left join;right join;full join",
	"aggregate": "sum;avg;min;max;count",
	"moment":    "stddev;stddev_samp;variance;var_samp",
	"order":     "asc;desc;asc nulls last;desc nulls first",
}

// sorts has, for each sort of expression, the columns that are of it and the forms that give it.
var sorts = map[string]struct{ columns, forms string }{
	"whole": {"tiny;short;i;i;b", `{whole} {arithmetic} {whole}; {whole} div {'i}; pmod({whole}, {small}); -{whole}; abs({whole}); ~{whole};
		{whole} {bitwise} {whole}; {shift}({whole}, {small}); factorial({i}); cast({sn} as int); cast({sn} as bigint); cast({yes} as int);
		{digest}({text}); {digest}({s}); instr({text}, {'s}); instr({s}, {s}); locate({'s}, {text}); locate({s}, {s}, {small});
		levenshtein({s}, {s}); find_in_set({s}, {s}); field({text}, {text}, {'s}); field({number}, {number}, {'number});
		size(split({s}, {regex})); hash({text}); hash({number}); hash({time}, {yes}); {part}({time}); {part}({sd}); {part}({sd});
		extract({unit} from {time}); datediff({time}, {time}); datediff({sd}, {'dt}); unix_timestamp({time}); to_unix_timestamp({sd});
		unix_timestamp({sd}, {pattern}); unix_timestamp({sd}, {pattern}); unix_timestamp({sd}, {pattern}); to_unix_timestamp({sd}, {pattern});
		width_bucket({number}, {'small}, 100, 7); {part}({ts} - {'ts}); case {number} when {'number} then 1 else 0 end;
		case {text} when {'text} then 1 else 0 end; case {sn} when {'i} then 1 else 0 end; case {'sn} when {number} then 1 else 0 end`},
	"exact": {"d;d;wide;huge", `{exact} {arithmetic} {exact}; {exact} {arithmetic} {exact}; {exact} {arithmetic} {whole};
		{exact} {arithmetic} {'d}; {'i} {arithmetic} {exact}; {exact} div {'d}; pmod({exact}, {'d}); {math}({exact}); round({exact}, {'small});
		bround({exact}, {'small}); trunc({exact}, {'small}); cast({exact} as {type}); cast({exact} as {type}); coalesce({exact}, {number});
		if({truth}, {exact}, {number}); greatest({exact}, {exact}); pow({exact}, {small})`},
	"number": {"tiny;i;i;small;b;x;x;f;d;d;wide;sn;sn", `{number} {arithmetic} {number}; {number} {arithmetic} {'number};
		{sn} {arithmetic} {number}; {f} {arithmetic} {number}; {number} div {'i}; pmod({number}, {'number}); -{number}; {math}({number});
		{math}({number}); {math}({sn}); {math}({x}); round({angle}({x}), 9); round({number}, {'small}); round({x}, {small});
		bround({number}, {'small}); trunc({number}, {'small}); pow({number}, {small}); log({small}, {number}); cast({number} as {type});
		cast({x} as {type}); cast({f} as {type}); cast({whole} as {type}); cast({sn} as {type}); cast({sn} as {type}); cast({vc} as {type});
		cast({c} as {type}); cast({time} as {type}); cast({yes} as {type}); greatest({number}, {number}); least({number}, {'number});
		nullif({number}, {'number}); nvl({number}, {number}); months_between({time}, {time}); months_between({sd}, {'dt});
		{xpath}({xml}, 'a/b'); {xpath}({xml}, 'sum(a/b)')`},
	"text": {"s;s;s;sn;c;vc", `concat({text}, {number}); concat({time}, {yes}); concat_ws({s}, {text}, {text}); {text} || {text};
		concat_ws('-', split({s}, ',')); cast({number} as {textType}); cast({exact} as {textType}); cast({time} as {textType});
		cast({text} as {textType}); cast({yes} as {textType}); substr({text}, {small}); substr({text}, {small}, {small});
		substr({number}, {small}, 3); substr({time}, 1, 7); {recase}({text}); {recase}({s}); {recase}({s}); lpad({text}, 4, {s});
		rpad({text}, abs({small}), {'s}); lpad({number}, 6, '0'); repeat({text}, {small}); concat('[', space({small}), ']');
		translate({text}, {s}, {s}); replace({text}, {s}, '-'); regexp_replace({text}, {regex}, '-'); regexp_replace({s}, {regex}, '<$0>');
		regexp_extract({text}, {regex}, 0); regexp_extract({s}, '(a)|(b)', 2); substring_index({s}, ',', {small});
		substring_index({s}, {s}, {small}); soundex({s}); hex({whole}); bin({whole}); hex(chr({number})); hex(cast({text} as binary));
		hex(unhex({code})); hex(unbase64({code})); base64(cast(repeat({s}, 20) as binary)); hex(encode({s}, {charset}));
		decode(encode({s}, 'UTF-8'), 'ISO-8859-1'); sha2({text}, 256); hex(aes_encrypt({s}, '0123456789abcdef')); conv({whole}, 10, 16);
		conv({code}, 16, 10); conv({code}, 36, -10); conv({b}, -10, {small}); format_number({x}, {digits}); format_number({exact}, {digits});
		format_number({f}, {digits}); format_number({b}, {small}); printf('%5s|%S|%.2s', {s}, {s}, {s}); printf('%05d|%,d|%x', {i}, {b}, {i});
		printf('%.2f|%e|%g|%s', {x}, {x}, {x}, {x}); printf('%s|%b', {number}, {yes}); elt({small}, {text}, {number});
		coalesce({number}, {'s}); coalesce({time}, {text}); if({truth}, {c}, {text}); nullif({text}, {'text}); mask({text}); mask({whole});
		mask({dt}); mask_hash({text}); {masker}({s}, 2); {masker}({whole}, 2); greatest({text}, {text}); least({text}, {number});
		get_json_object({js}, {path}); get_json_object({js}, {path}); get_json_object({js}, {path}); parse_url({url}, {urlPart});
		parse_url({url}, {urlPart}); parse_url({url}, 'QUERY', 'a'); date_format({time}, {pattern}); date_format({sd}, {pattern});
		date_format({ts}, {pattern}); from_unixtime({b}); from_unixtime({b}, {pattern}); last_day({time}); next_day({time}, {weekday});
		trunc({time}, {period}); add_months({time}, {small}); add_months({sd}, {small}); cast({ts} - {'ts} as string)`},
	"time": {"dt;ts;sd;sd", `cast({time} as date); cast({sd} as date); cast({time} as timestamp); cast({sd} as timestamp); to_date({time});
		to_date({sd}); date_add({time}, {small}); date_sub({sd}, {'small}); from_utc_timestamp({time}, {zone}); from_utc_timestamp({ts}, {zone});
		to_utc_timestamp({time}, {zone}); to_utc_timestamp({ts}, {zone}); from_utc_timestamp({number}, 'UTC'); {dt} + interval '1' month;
		{ts} - interval '36' hour; {dt} + interval '1 2:3:4.5' day to second; {ts} + interval '-1-2' year to month; floor_{unit}({ts});
		greatest({time}, {time}); least({time}, {'time}); coalesce({dt}, {ts}); cast({number} as timestamp);
		cast(cast({sd} as timestamp with local time zone) as timestamp)`},
	"truth": {"yes", `{number} {compare} {number}; {number} {compare} {'number}; {exact} {compare} {number}; {number} {compare} {'sn};
		{text} {compare} {'text}; {text} {compare} {text}; {time} {compare} {time}; {time} {compare} {'time}; {dt} {compare} {'sd};
		{ts} {compare} {'sd}; {text} {compare} {'i}; {yes} {compare} {sb}; {yes} {compare} {number}; {number} between {'number} and {'number};
		{number} between {number} and {number}; {i} not between {small} and {i}; {time} between {'time} and {'time};
		{time} not between {time} and {time}; {text} between {'s} and {'s}; {number} in ({'number}, {'number}); {sn} in ({'i}, {'i});
		{i} not in ({'i}, null); {text} in ({'s}, {'s}); {text} in ({'text}, {'number}); {time} in ({'time}, {'time}); {text} like {like};
		{s} like {s}; {number} like '1%'; concat({s}, '\n', {s}) like {like}; {text} rlike {regex}; {time} rlike '^2024-03';
		cast({sb} as boolean); cast({text} as boolean); cast({number} as boolean); cast({time} as boolean); {truth} and {truth};
		{truth} or {truth}; not {truth}; {truth} is not true; {number} is distinct from {number}; array_contains(split({s}, ','), {s})`},
	"collection": {"", `split({text}, {regex}); split({s}, {regex}); split({s}, ',')[{small}]; array({number}, {number}); array({text}, {time});
		sort_array(array({text}, {text}, {'s})); sort_array(array({number}, {number})); str_to_map({s}); str_to_map({s}, {regex}, ':');
		map({s}, {number}, 'a', {number}); map_keys(map({number}, 1, {'i}, 2)); map({i}, {s})[{small}]; sentences({s});
		named_struct('a', {number}, 'b', {time}, 'c', {text}); xpath({xml}, 'a/b/text()')`},
}

const queryForms = `{aggregate}({exact}), {aggregate}({exact}), sum({wide}), avg({d}), avg({huge}), avg({whole}) from v;
	tiny, {aggregate}({exact}), {aggregate}({exact}), count(distinct {text}) from v group by tiny;
	sn, sum(sn), avg(sn), min(sn), {moment}(sn), sum(cast(sn as decimal(12,4))), avg(cast(sn as decimal(12,4))) from v group by sn;
	round({moment}({d}), 2), round({moment}({small}), 6), round(corr({small}, {f}), 6), round(covar_samp({small}, {tiny}), 6) from v;
	min({time}), max({time}), min({text}), max({text}), max({yes}), min({f}), sum({whole}), sum(distinct {d}), avg(distinct {d}) from v;
	count(distinct {number}, {text}) from v; count(*) from v where {number} not in (select {number} from v where id < 3);
	* from (select i, id from v where id < 9) l {join} (select small as i, s from v where id > 190) r using (i);
	id, rank() over (order by {number} {order}) from v; id, {aggregate}({d}) over (partition by {yes} order by {i} {order}) from v;
	count(*), count(r.id) from v l {join} v r on l.{number} = r.{small}; percentile({i}, 0.25), percentile({small}, array(0.1, 0.5)) from v;
	sort_array(collect_set({text})), sort_array(collect_set({exact})) from v; count(*) from v where {truth} or {truth}`
