create table t (n int) partitioned by (day int, hour int) skewed by (n) on (1, 2) stored as directories;
insert into t partition (day=1, hour=1) values (1);
alter table t archive partition (day=1);
--! Archiving methods are currently disabled
set hive.archive.enabled=true;
alter table t archive partition (day=1);
alter table t archive partition (day=1);
--! already archived
insert overwrite table t partition (day=1, hour=1) values (2);
--! archived partition
select n from t;
--= 1
alter table t unarchive partition (day=1, hour=1);
--! archived at level 1
alter table t unarchive partition (day=1);
insert overwrite table t partition (day=1, hour=1) values (2);

alter table t partition (day=1, hour=1) set skewed location (1='${tmp}/one');
describe formatted t partition (day=1, hour=1);
--? Skewed Value to Path:\t\{\[1\]=file:.*/one\}
alter table t set skewed location (3='${tmp}/three');
--! not among the skewed values
