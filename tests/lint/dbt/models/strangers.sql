{{ config(materialized='table', order_by='day') }}
SELECT c.day AS day, c.cents AS cents
FROM {{ ref('clean') }} AS c
LEFT JOIN {{ source('raw', 'buyers') }} AS b ON b.buyer = c.buyer
WHERE b.town IS NULL
