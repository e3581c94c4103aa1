{{ config(materialized='materialized_view', engine='MergeTree()', order_by='day') }}
SELECT s.day AS day, b.town AS town
FROM {{ source('raw', 'sales') }} AS s
INNER JOIN {{ source('raw', 'buyers') }} AS b ON b.buyer = s.buyer
