{{ config(materialized='view', alias='sizes') }}
SELECT town, count() AS buyers FROM {{ ref('towns') }} GROUP BY town
