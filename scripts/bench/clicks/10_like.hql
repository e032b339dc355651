select count(*) from views where url like '%lookup%';
