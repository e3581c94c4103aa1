{{
    config(
        materialized='incremental',
        engine='ReplacingMergeTree(loaded)',
        order_by=['day', 'till'],
        partition_by='toYYYYMM(day)',
        indexes=[{'name': 'by_cents', 'definition': 'cents TYPE minmax GRANULARITY 1'}],
        incremental_strategy='append',
    )
}}
SELECT day, till, sum(cents) AS cents, any(buyer) AS buyer, now() AS loaded
FROM {{ source('raw', 'sales') }}
{% if is_incremental() %}
WHERE day >= (SELECT max(day) FROM {{ this }})
{% endif %}
GROUP BY day, till
