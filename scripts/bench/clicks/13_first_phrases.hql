select viewed_at, phrase from views where phrase <> '' order by viewed_at, phrase limit 10;
