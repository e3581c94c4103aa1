{{ config(materialized='table', order_by='day', query_settings={'join_use_nulls': 1}) }}
SELECT s.day AS day, s.cents AS cents
FROM {{ source('raw', 'sales') }} AS s
LEFT JOIN {{ source('raw', 'buyers') }} AS b ON b.buyer = s.buyer
WHERE b.town IS NULL
