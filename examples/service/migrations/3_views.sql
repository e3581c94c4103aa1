CREATE VIEW finished_requests AS SELECT tenant, at, id, route, user, labels, status FROM requests FINAL WHERE status != 0;

CREATE VIEW request_totals AS
SELECT tenant, request, count() AS steps, sum(ms) AS total_ms FROM spans GROUP BY tenant, request;
