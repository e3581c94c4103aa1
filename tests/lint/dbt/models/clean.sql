{{ config(materialized='ephemeral') }}
SELECT day, till % 10 AS till, buyer, cents
FROM {{ source('raw', 'sales') }}
WHERE till = 12
