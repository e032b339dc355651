select count(distinct phrase) from views;
